import { Board } from '../../src/app/ward/board.js';
import { PacedServer } from '../../src/app/ward/paced-server.js';
import type { BoardContext } from '../../src/app/ward/read-row.js';
import { loadSite } from '../../src/site/load.js';
import type { WardList } from '../../src/site/ward-config.js';

const site = await loadSite({});

/** The board without its page, after its first refresh. */
export async function openBoard(
  fhirServer: string,
  source: Omit<WardList, 'name'>,
  { scope = 'user/*.rs', ...more }: Partial<BoardContext> & { scope?: string } = {},
): Promise<Board> {
  const session = { fhirServer, accessToken: 'token', scope, signInUrl: 'ward' };
  const context = { session, site, clock: Date.now, ...more };
  const board = new Board({ name: 'Test', ...source }, context, new PacedServer(context.session, context.clock));
  await board.refresh();
  return board;
}
