// Serving a page of bundled browser code. The app and the demo EHR both do it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { RequestHandler, Response } from 'express';
import { packaged } from '../../site/files.js';

export interface Page {
  readonly title: string;
  /** Relative to the page, so that it works under any proxy's prefix: the script and the style sheet, less their endings. */
  readonly bundle: string;
  /** Modules that the script will import. */
  readonly preload?: readonly string[];
  readonly settings: object;
  /** Beyond the page's own script and style sheet, only what is named here is allowed. */
  readonly policy: Readonly<Record<string, readonly string[]>>;
}

const STRICT = {
  'default-src': ["'none'"],
  'script-src': ["'self'"],
  'style-src': ["'self'"],
  'img-src': ['data:'],
  'base-uri': ["'none'"],
  'form-action': ["'none'"],
  'frame-ancestors': ["'none'"],
};

const escaped = (text: string): string => text.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);

export function sendPage(response: Response, { title, bundle, preload = [], settings, policy }: Page): void {
  const directives = Object.entries({ ...STRICT, ...policy }).map(([name, sources]) => [name, ...sources].join(' '));
  response.set({
    'Content-Security-Policy': directives.join('; '),
    'Cache-Control': 'no-store',
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
  }).send(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="${bundle}.css">
<script type="module" src="${bundle}.js"></script>
${preload.map((url) => `<link rel="modulepreload" href="${url}">`).join('\n')}
<noscript>This page needs JavaScript.</noscript>
<div id="root" data-settings="${escaped(JSON.stringify(settings))}"></div>
</html>
`);
}

/** A file of dist/browser, or the given text. It is read and compressed when first asked for, to keep start-up quick. */
export function asset(
  name: string,
  read = (): string | Buffer => readFileSync(packaged(`dist/browser/${name}`)),
): RequestHandler {
  const prepare = (plain: string | Buffer) => ({
    plain,
    gzipped: gzipSync(plain),
    tag: `W/"${createHash('sha256').update(plain).digest('base64url')}"`,
  });
  let file: ReturnType<typeof prepare> | undefined;
  return (request, response) => {
    file ??= prepare(read());
    // Checked at each launch, so that an upgrade or a new mapping reaches the app when it reaches the card.
    response.type(extname(name)).vary('Accept-Encoding').set({ ETag: file.tag, 'Cache-Control': 'no-cache' });
    if (request.acceptsEncodings('gzip')) response.set('Content-Encoding', 'gzip').send(file.gzipped);
    else response.send(file.plain);
  };
}
