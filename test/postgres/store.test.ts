import { afterAll, describe } from 'vitest';
import { testStoreContract } from '../store/store-contract.js';
import { openCluster } from './cluster.js';

const cluster = await openCluster();
afterAll(() => cluster.close());

describe('a store on PostgreSQL', () => testStoreContract(() => cluster.createDatabase()));
