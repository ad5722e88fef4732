// The floor for Bulk Data: one thread that reads each line and parses it, and no more.
import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { argv } from 'node:process';

for (const name of readdirSync(argv[2])) {
  let unfinished = '';
  for await (const chunk of createReadStream(join(argv[2], name), 'utf8')) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = lines.pop();
    for (const line of lines) JSON.parse(line);
  }
}
