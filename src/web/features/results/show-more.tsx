import { type ReactNode, useState } from 'react';
import { formatNumber } from '../../../core/shared/catalogue/units.js';
import * as ui from '../../components/index.js';

const PAGE_SIZE = 25;

/** The first of some large items, and the button that shows more while there are any. */
export function useFirst<Item>(items: readonly Item[]): [Item[], ReactNode] {
  const [count, setCount] = useState(PAGE_SIZE);
  const left = items.length - count;
  const more = left > 0 && (
    <ui.Button className="self-center" onClick={() => setCount(count + PAGE_SIZE)}>
      Show more ({formatNumber(left)} left)
    </ui.Button>
  );
  return [items.slice(0, count), more];
}
