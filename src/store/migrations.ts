import type { ColumnDefinitionBuilder } from 'kysely';
import type { Database } from './tables.js';

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const key = (column: ColumnDefinitionBuilder) => column.notNull().primaryKey();

/** Step n takes a store from version n − 1 to n. Add to the end; never change a step that has been released. */
export const migrations: ((database: Database) => Promise<void>)[] = [createVersion1, upgradeToVersion2];

async function createVersion1({ schema }: Database): Promise<void> {
  const statements = [
    schema
      .createTable('cards')
      .addColumn('uuid', 'text', key)
      .addColumn('created_at', 'text', required)
      .addColumn('request_id', 'text', required)
      .addColumn('service', 'text', required)
      .addColumn('hook_instance', 'text')
      .addColumn('client', 'text', required)
      .addColumn('tenant', 'text', required)
      .addColumn('fhir_server', 'text')
      .addColumn('user_id', 'text')
      .addColumn('patient_id', 'text', required)
      .addColumn('encounter_id', 'text')
      .addColumn('indicator', 'text', required)
      .addColumn('delivery', 'text', required)
      .addColumn('audience', 'text')
      .addColumn('severity_json', 'text', required)
      .addColumn('versions_json', 'text', required)
      .addColumn('card_json', 'text', required)
      .addColumn('chart_json', 'text', required),
    schema.createIndex('cards_by_time').on('cards').columns(['created_at', 'uuid']),
    schema.createIndex('cards_by_patient').on('cards').columns(['patient_id', 'created_at', 'uuid']),
    schema
      .createTable('feedback')
      .addColumn('id', 'text', key)
      .addColumn('card_uuid', 'text', required)
      .addColumn('received_at', 'text', required)
      .addColumn('client', 'text', required)
      .addColumn('tenant', 'text', required)
      .addColumn('outcome', 'text', required)
      .addColumn('outcome_at', 'text', required)
      .addColumn('reason_system', 'text')
      .addColumn('reason_code', 'text')
      .addColumn('reason_display', 'text')
      .addColumn('comment', 'text')
      .addColumn('suggestions_json', 'text', required),
    schema.createIndex('feedback_by_card').on('feedback').column('card_uuid'),
    schema.createIndex('feedback_by_time').on('feedback').columns(['received_at', 'id']),
    schema
      .createTable('dismissals')
      .addColumn('feedback_id', 'text', key)
      .addColumn('audience', 'text', required)
      .addColumn('dismissed_at', 'text', required)
      .addColumn('severity_json', 'text', required),
    schema.createIndex('dismissals_by_audience').on('dismissals').column('audience'),
    schema.createTable('used_tokens').addColumn('id', 'text', key).addColumn('expires_at', 'text', required),
    schema.createIndex('used_tokens_by_expiry').on('used_tokens').column('expires_at'),
  ];
  for (const statement of statements) await statement.execute();
}

async function upgradeToVersion2({ schema }: Database): Promise<void> {
  // SQLite takes any name for a type, and stores bytes as they are.
  await schema.alterTable('cards').addColumn('packed_json', 'bytea').execute();
  await schema.createTable('purge_clock').addColumn('id', 'integer', key).addColumn('time', 'text', required).execute();
}
