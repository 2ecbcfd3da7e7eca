// The entry point of the command line. It loads the real bundle with V8's cached compiled code.
import { loadCached } from '../io/store/compile-cache';

loadCached('cli-body.js', /^[a-z]{1,12}$/.exec(process.argv[2] ?? '')?.[0] ?? 'other');
