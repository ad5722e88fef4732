import type { Command } from 'commander';
import { parsePort } from '../port.js';

export default function demo(command: Command): void {
  command
    .summary('try the whole product in a browser, with synthetic patients')
    .description('Runs the service on loopback with a small EHR around it. It keeps nothing and calls no other server.')
    .option('--port <number>', 'the port to listen on; 0 takes any free one', parsePort, 3000)
    .addHelpText('after', '\nWith --config, the cards and the app follow your wording, bands, mappings and models.')
    .action(async (options: { config?: string; port: number }) => {
      const [{ startDemo }, { readConfig }] = await Promise.all([
        import('../../demo/start.js'),
        import('../../site/config.js'),
      ]);
      const { url } = await startDemo(options.port, readConfig(options.config));
      console.log(`The demo EHR is at ${url}/\nEvery patient in it is synthetic. Press Ctrl+C to stop.`);
    });
}
