// Replays the Dockerfile's instructions with a scratch folder for each stage's root, so that it needs no Docker engine.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { packaged } from '../../src/site/files.js';
import { HOOK_PATH, launch, liveRequest } from '../server/served.js';
import { signingClient } from '../server/signing-client.js';
import { scratchFolder } from '../support/cli.js';
import { postHook } from '../support/service.js';

const run = promisify(execFile);
const context = packaged('');
const linesOf = (name: string) =>
  readFileSync(packaged(name), 'utf8')
    .replaceAll('\\\n', '')
    .split('\n')
    .filter((line) => /^[^#]/.test(line));

const ignored = linesOf('.dockerignore').map(
  (pattern) =>
    new RegExp(
      `^${pattern.replaceAll('.', '\\.').replace(/\*\*\/|\*/g, (glob) => (glob === '*' ? '[^/]*' : '(.*/)?'))}$`,
    ),
);

interface Stage {
  root: string;
  workdir: string;
  env: Record<string, string>;
  /** The instructions that only describe the image. */
  settings: Record<string, string>;
}

function copy(words: string[], stage: Stage, stages: Map<string, Stage>): void {
  const from = stages.get(words.find((word) => word.startsWith('--from='))?.slice('--from='.length) ?? '')?.root;
  const paths = words.filter((word) => !word.startsWith('--'));
  const target = join(stage.root, resolve(stage.workdir, paths.pop() ?? ''));
  const filter = (path: string) => from !== undefined || !ignored.some((rule) => rule.test(relative(context, path)));
  for (const source of paths.map((path) => join(from ?? context, path))) {
    const destination = statSync(source).isDirectory() ? target : join(target, basename(source));
    cpSync(source, destination, { recursive: true, verbatimSymlinks: true, filter });
  }
}

async function replay(): Promise<Stage> {
  const stages = new Map<string, Stage>();
  const newStage = (): Stage => ({ root: scratchFolder(), workdir: '/', env: {}, settings: {} });
  let stage = newStage();
  for (const line of linesOf('Dockerfile')) {
    const [instruction = '', ...words] = line.split(/\s+/);
    const rest = words.join(' ');
    if (instruction === 'FROM') stages.set(words[2] ?? 'final', (stage = newStage()));
    else if (instruction === 'ENV') Object.assign(stage.env, Object.fromEntries(words.map((word) => word.split('='))));
    else if (instruction === 'WORKDIR') mkdirSync(join(stage.root, (stage.workdir = rest)), { recursive: true });
    else if (instruction === 'COPY') copy(words, stage, stages);
    else if (instruction === 'RUN') {
      await run('sh', ['-c', rest], { cwd: join(stage.root, stage.workdir), env: { ...process.env, ...stage.env } });
    } else stage.settings[instruction] = rest;
  }
  return stage;
}

it(
  'builds an image that serves a card, passes its own health check and stops cleanly',
  { timeout: 900_000 },
  async () => {
    const { root, workdir, env, settings } = await replay();
    const wordsOf = (instruction: string) =>
      JSON.parse(/\[.*\]/.exec(settings[instruction] ?? '')?.[0] ?? '') as string[];
    expect(settings.USER).toMatch(/^[1-9]\d*:/);
    expect(['src', 'node_modules/typescript'].filter((path) => existsSync(join(root, 'app', path)))).toEqual([]);

    const ehr = await signingClient();
    const publicUrl = 'https://cds.example.org';
    cpSync(scratchFolder({ 'prognosis-cds/config.json': { publicUrl, clients: [ehr.config] } }), join(root, 'etc'), {
      recursive: true,
    });
    const command = [...wordsOf('ENTRYPOINT'), ...wordsOf('CMD')].map((word) =>
      word.startsWith('/') ? root + word : word,
    );
    const served = await launch([...command, '--host', '127.0.0.1', '--port', '0'], join(root, workdir), env);

    const { card } = await postHook(
      served.url + HOOK_PATH,
      await liveRequest(),
      await ehr.headers(publicUrl + HOOK_PATH),
    );
    expect(card?.indicator).toBe('critical');
    expect(existsSync(join(root, settings.VOLUME ?? '', 'prognosis-cds.sqlite'))).toBe(true);

    const [program = '', ...parameters] = wordsOf('HEALTHCHECK').map((word) =>
      word.replace('http://127.0.0.1:3000', served.url),
    );
    await run(program, parameters);
    expect(await served.stop()).toBe(0);
    await expect(run(program, parameters)).rejects.toThrow();
  },
);
