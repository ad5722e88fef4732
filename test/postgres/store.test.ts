import { afterAll, describe, it } from 'vitest';
import { testStoreContract } from '../store/store-contract.js';
import { expectVersion1Works, VERSION_1_SQL } from '../store/version-1.js';
import { openCluster, runSql } from './cluster.js';

const cluster = await openCluster();
afterAll(() => cluster.close());

describe('a store on PostgreSQL', () => testStoreContract(() => cluster.createDatabase()));

it('opens a database that was written in format version 1', async () => {
  const url = await cluster.createDatabase();
  await runSql(url, VERSION_1_SQL);
  await expectVersion1Works(url);
});
