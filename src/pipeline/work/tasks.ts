/** The work that can be done on the main thread or on any other. This file is each worker thread's entry. */
import { type ErrorKind, SubpageError } from '../../base/errors.js';
import type { FitJob, Fitted } from './fit-source.js';
import { type Finding, type MatchJob, matchPage } from './match-page.js';

export type Task = { readonly match: MatchJob } | { readonly fit: FitJob };
export type TaskResult = Finding | Fitted | undefined;

/** An error loses its class between threads, so a foreseen one travels as data. */
export type Outcome =
  | { readonly result: TaskResult }
  | { readonly failure: { readonly kind: ErrorKind; readonly message: string; readonly status: number } };

export async function perform(task: Task): Promise<TaskResult> {
  if ('match' in task) return matchPage(task.match);
  const { fitSource } = await import('./fit-source.js');
  return fitSource(task.fit);
}

export default async function performInThread(task: Task): Promise<Outcome> {
  try {
    return { result: await perform(task) };
  } catch (error) {
    if (!(error instanceof SubpageError)) throw error;
    return { failure: { kind: error.kind, message: error.message, status: error.status } };
  }
}
