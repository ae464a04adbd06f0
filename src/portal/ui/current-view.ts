import { createContext, useContext } from 'hono/jsx';
import type { PortalContext } from '../feature.js';

export interface View {
  readonly c: PortalContext;
  formToken(): string;
}

/** Holds only while a page is drawn in one go, which is why components must be synchronous. */
export const CurrentView = createContext<View | undefined>(undefined);

export function useView(): View {
  const view = useContext(CurrentView);
  if (!view) throw new Error('A portal component was drawn outside page().');
  return view;
}
