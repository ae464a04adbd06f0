import type { JSX } from 'hono/jsx/jsx-runtime';
import type { Profiles } from '../../devices/profiles.js';
import { useView } from '../ui/current-view.js';
import { Select } from '../ui/forms.js';

/** A profile's name from a form or call, checked. Empty means automatic, and absent means no change. */
export function chosenProfile(
  profiles: Profiles,
  name: string | null | undefined,
): string | null | undefined {
  if (name === undefined) return undefined;
  return name ? profiles.require(name).name : null;
}

interface ProfileSelectProps {
  readonly profiles: Profiles;
  readonly label: string;
  readonly value?: string | undefined;
  readonly hint?: string;
}

export function ProfileSelect({ profiles, label, value = '', hint }: ProfileSelectProps): JSX.Element {
  const { compact } = useView().c.var;
  const options = profiles.all.map(({ name, description }) => ({
    value: name,
    label: compact || !description ? name : `${name}: ${description}`,
  }));
  return (
    <Select
      label={label}
      name="profile"
      value={value}
      hint={!compact && hint}
      options={[{ value: '', label: 'Automatic' }, ...options]}
    />
  );
}
