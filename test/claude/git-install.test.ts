import { test } from 'vitest';
import { installsFrom } from '../support/install';

test('npm installs a working brigade from a git URL', () => installsFrom('git URL'));
