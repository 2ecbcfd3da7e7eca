export { relayed, runRelayed } from '../repo/relay';
