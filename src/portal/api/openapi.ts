import { z } from 'zod';
import { API_ROOT, type ApiCall } from '../feature.js';

type Json = Record<string, unknown>;

const PARAMETER = /:(\w+)(?:\{[^}]*\})?/g;

const ERROR = z.object({ error: z.object({ kind: z.string(), message: z.string() }) });

const NOTES = { admin: 'For admins, by password.', password: 'Needs the password, not a device token.' };

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

function content(
  schema: z.ZodType | undefined,
  type: string | undefined,
  io: 'input' | 'output',
): Json | undefined {
  if (type !== undefined) return { [type]: {} };
  return schema && { 'application/json': { schema: jsonSchema(schema, io) } };
}

function parameters({ path, query }: ApiCall): Json[] {
  const { properties = {}, required = [] } = query ? jsonSchema(query, 'input') : {};
  return [
    ...[...path.matchAll(PARAMETER)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
}

function operation(call: ApiCall): Json {
  const { access = 'user' } = call;
  const body = content(call.body, call.consumes, 'input');
  const words = call.path.replace(PARAMETER, 'by-$1').match(/[a-z0-9]+/gi) ?? [];
  return {
    operationId:
      call.method.toLowerCase() + words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(''),
    tags: [call.tag],
    summary: call.summary,
    ...(access === 'public' && { security: [] }),
    ...((access === 'admin' || access === 'password') && {
      description: NOTES[access],
      security: [{ password: [] }],
    }),
    parameters: parameters(call),
    requestBody: body && { required: true, content: body },
    responses: {
      [call.status]: { description: 'Success', content: content(call.response, call.produces, 'output') },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

export function describeApi(calls: readonly ApiCall[], base: string): Json {
  const paths: Record<string, Json> = {};
  for (const call of calls) {
    const path = call.path.replace(PARAMETER, '{$1}');
    paths[path] = { ...paths[path], [call.method.toLowerCase()]: operation(call) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Subpage', version: '1', description: 'All that the portal does, as JSON.' },
    servers: [{ url: base + API_ROOT }],
    security: [{ token: [] }, { password: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', description: 'A device token.' },
        password: { type: 'http', scheme: 'basic', description: 'A user name and password.' },
      },
      responses: { Error: { description: 'What went wrong', content: content(ERROR, undefined, 'output') } },
    },
  };
}
