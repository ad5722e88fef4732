import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const PROJECT = fileURLToPath(new URL('server', import.meta.url));

export interface LocalServer {
  readonly base: string;
  readonly stop: () => Promise<void>;
}

function compile(): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile('mvn', ['--batch-mode', '--quiet', 'compile'], { cwd: PROJECT }, (error, stdout) => {
      const advice = 'Install JDK 17 or later and Maven, or set FHIR_BASE_URL to a server that is already running.';
      if (error) reject(new Error(`HAPI could not be built. ${advice}\n${stdout || error.message}`));
      else resolve();
    });
  });
}

/** Builds and starts HAPI's JPA server on loopback. It ends with its standard input, so it cannot outlive the tests. */
export async function startHapi(): Promise<LocalServer> {
  await compile();
  const libraries = readFileSync(join(PROJECT, 'target', 'classpath.txt'), 'utf8');
  const options = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Dorg.slf4j.simpleLogger.defaultLogLevel=error'];
  const java = spawn('java', [...options, 'HapiServer'], {
    env: { ...process.env, CLASSPATH: [join(PROJECT, 'target', 'classes'), libraries].join(delimiter) },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(java, 'exit');
  const stop = async (): Promise<void> => {
    java.stdin.end();
    await exited;
  };
  for await (const line of createInterface(java.stdout)) {
    const base = /^Listening at (\S+)/.exec(line)?.[1];
    if (base) return { base, stop };
  }
  throw new Error('HAPI ended before it was listening.');
}
