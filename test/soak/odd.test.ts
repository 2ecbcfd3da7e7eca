import { soakHalf } from './seeds';

soakHalf(1);
