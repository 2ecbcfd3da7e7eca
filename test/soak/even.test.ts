import { soakHalf } from './seeds';

soakHalf(0);
