import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import { Button } from '../../components/button.js';

const AT_A_TIME = 25;

/** The first of some large items, and the button that shows more while there are any. */
export function useFirst<Item>(items: readonly Item[]): [Item[], ReactNode] {
  const [count, setCount] = useState(AT_A_TIME);
  const left = items.length - count;
  const more = left > 0 && (
    <Button className="self-center" onClick={() => setCount(count + AT_A_TIME)}>
      Show more ({formatNumber(left)} left)
    </Button>
  );
  return [items.slice(0, count), more];
}
