import { load } from '../io/store/compile-cache';

load('cli-body.js', /^[a-z]{1,12}$/.exec(process.argv[2] ?? '')?.[0] ?? 'other');
