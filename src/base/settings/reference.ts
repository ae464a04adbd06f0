/** The config's keys, read off its schema, for the environment and for the generated reference. */
import { z } from 'zod';
import { settingsSchema } from './schema.js';

export interface SettingKey {
  readonly keys: readonly string[];
  /** Such as SUBPAGE_UPSTREAM_ALLOW_PRIVATE for `upstream.allowPrivate`. */
  readonly variable: string;
  readonly schema: z.core.JSONSchema.JSONSchema;
}

function leaves(schema: z.core.JSONSchema.JSONSchema, keys: readonly string[]): SettingKey[] {
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([key, inner]) =>
      typeof inner === 'object' ? leaves(inner, [...keys, key]) : [],
    );
  }
  const words = keys.map((key) => key.replace(/[A-Z]/g, '_$&').toUpperCase());
  return [{ keys, variable: ['SUBPAGE', ...words].join('_'), schema }];
}

export function settingKeys(): SettingKey[] {
  return leaves(z.toJSONSchema(settingsSchema, { io: 'input' }), []);
}
