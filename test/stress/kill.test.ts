import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { expectNothingLostToKills } from './kill-under-load.js';

it('loses nothing that got a 200 when killed under load, on SQLite', async () => {
  const database = join(scratchFolder(), 'store.sqlite');
  await expectNothingLostToKills(database, 10);
  expect(new Libsql(database).pragma('integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});
