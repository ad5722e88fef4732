// The list of files that a Bulk Data server gives for a finished export: https://hl7.org/fhir/uv/bulkdata/export.html
import { fieldsOf, isJson, isList, listOf, textOf } from '../common/json.js';

export const MANIFEST_NAME = 'manifest.json';

export const SECTIONS = ['output', 'deleted', 'error'] as const;
export type Section = (typeof SECTIONS)[number];

export interface ManifestFile {
  readonly section: Section;
  /** Undefined, like `url`, only if the manifest is at fault. */
  readonly type: string | undefined;
  readonly url: string | undefined;
  readonly count: number | undefined;
}

export interface Manifest {
  readonly transactionTime: string | undefined;
  /** The kick-off URL. */
  readonly request: string | undefined;
  readonly requiresAccessToken: boolean | undefined;
  readonly files: readonly ManifestFile[];
  /** A long manifest may come in pages. */
  readonly next: string | undefined;
}

const TYPE_OF_SECTION = { output: undefined, deleted: 'Bundle', error: 'OperationOutcome' };

function filesOf(section: Section, listed: unknown): ManifestFile[] {
  return listOf(listed)
    .map(fieldsOf)
    .map(({ type, url, count }) => ({
      section,
      type: TYPE_OF_SECTION[section] ?? textOf(type),
      url: textOf(url),
      count: /^\d+$/.test(String(count)) ? Number(count) : undefined,
    }));
}

/** Undefined when it is no manifest. */
export function readManifest(value: unknown): Manifest | undefined {
  if (!isJson(value) || value.resourceType !== undefined) return undefined;
  const { transactionTime, request, requiresAccessToken, output, deleted, error, outcome, link } = value;
  // HAPI leaves out the list of an export that found nothing.
  if (output === undefined ? transactionTime === undefined : !isList(output)) return undefined;
  return {
    transactionTime: textOf(transactionTime),
    request: textOf(request),
    requiresAccessToken: /^(?:true|false)$/.test(String(requiresAccessToken))
      ? String(requiresAccessToken) === 'true'
      : undefined,
    files: [
      ...filesOf('output', output),
      ...filesOf('deleted', deleted),
      // Version 4 renames `error`.
      ...filesOf('error', [...listOf(error), ...listOf(outcome)]),
    ],
    next: textOf(
      listOf(link)
        .map(fieldsOf)
        .find(({ relation }) => relation === 'next')?.url,
    ),
  };
}
