import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

export interface Cluster {
  /** The URL of a new, empty database. */
  createDatabase(): Promise<string>;
  close(): Promise<void>;
}

/** The server at DATABASE_URL, whose user must be able to create databases, or else a throw-away one on loopback. */
export async function openCluster(): Promise<Cluster> {
  const server = process.env.DATABASE_URL ? { url: process.env.DATABASE_URL, stop: () => undefined } : await start();
  const names: string[] = [];
  return {
    async createDatabase() {
      const name = `prognosis_test_${randomUUID().replaceAll('-', '')}`;
      await runSql(server.url, `create database ${name}`);
      names.push(name);
      return Object.assign(new URL(server.url), { pathname: `/${name}` }).href;
    },
    async close() {
      try {
        for (const name of names) await runSql(server.url, `drop database ${name} with (force)`);
      } finally {
        server.stop();
      }
    },
  };
}

export async function connectTo(url: string) {
  const client = new pg.Client(url);
  await client.connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.end() });
}

export async function runSql(url: string, statements: string): Promise<void> {
  await using client = await connectTo(url);
  await client.query(statements);
}

async function start() {
  const folder = mkdtempSync(join(tmpdir(), 'prognosis-postgres-'));
  // PostgreSQL will not run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (program: string, ...parameters: string[]) => {
    execFileSync(locate(program), ['-D', join(folder, 'data'), ...parameters], { ...user, cwd: folder });
  };
  const port = await freePort();
  run('initdb', '--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-sync');
  run('pg_ctl', 'start', '--wait', '--log=server.log', `--options=-h 127.0.0.1 -p ${port} -k ${folder}`);
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    stop() {
      run('pg_ctl', 'stop', '--mode=immediate');
      rmSync(folder, { recursive: true });
    },
  };
}

/** Debian keeps the server's programs off the PATH. */
function locate(program: string): string {
  const debian = '/usr/lib/postgresql';
  return existsSync(debian)
    ? join(debian, String(Math.max(...readdirSync(debian).map(Number))), 'bin', program)
    : program;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
