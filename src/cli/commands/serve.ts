import type { Command } from 'commander';
import { startService } from '../../server/service.js';
import { readConfig } from '../../site/config.js';

export default function serve(command: Command): void {
  command
    .description('run the CDS Hooks service')
    .option('--port <number>', 'the port to listen on', '3000')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .action(async (options: { config?: string; port: string; host: string }) => {
      const { url } = await startService({
        config: readConfig(options.config),
        host: options.host,
        port: Number(options.port),
      });
      console.log(`Discovery is at ${url}/cds-services`);
    });
}
