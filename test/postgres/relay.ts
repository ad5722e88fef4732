import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** `down` drops every connection, as a crash does. `silent` keeps them and passes nothing, as a lost network does. */
export type RelayState = 'up' | 'down' | 'silent';

/** Stands between the service and its database, so that a test can take the database away. */
export async function startRelay(databaseUrl: string) {
  const { hostname, port } = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let state: RelayState = 'up';
  const keep = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.on('error', () => socket.destroy());
  };
  const server = createServer((client) => {
    keep(client);
    if (state === 'down') client.destroy();
    if (state === 'up') client.pipe(keep(connect(Number(port || 5432), hostname))).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  function become(next: RelayState): void {
    state = next;
    for (const socket of sockets) {
      if (next === 'down') socket.destroy();
      if (next === 'silent') socket.unpipe();
    }
  }
  onTestFinished(() => {
    become('down');
    server.close();
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: Object.assign(new URL(databaseUrl), { host }).href, become };
}
