import { LogOut, Monitor, Moon, Sun, UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Holder } from '#core/roles';
import { api } from '../../ui/api';
import { Button } from '../../ui/button';
import { Menu } from '../../ui/menu';
import { setTheme } from './theme';

const THEMES = [
  ['light', 'Light theme', Sun],
  ['dark', 'Dark theme', Moon],
  ['system', "The system's theme", Monitor],
] as const;

async function signOut(): Promise<void> {
  await api.session.$delete().finally(() => location.assign('/'));
}

export function Account({ holder: { name, role }, theme }: { holder: Holder; theme: string }): ReactNode {
  const [chosen, choose] = useState(theme);
  const themes = THEMES.map(([value, label, icon]) => ({
    label,
    icon,
    checked: value === chosen,
    onSelect() {
      choose(value);
      setTheme(value);
    },
  }));
  return (
    <Menu items={[...themes, { label: 'Sign out', icon: LogOut, onSelect: signOut }]}>
      <Button tone="quiet" icon={UserRound} className="-mr-2.5 ml-auto">
        <span className="max-w-48 truncate">
          {name} · {role}
        </span>
      </Button>
    </Menu>
  );
}
