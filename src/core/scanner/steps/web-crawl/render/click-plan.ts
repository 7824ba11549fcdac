// Which control of a page is clicked next, and which are not worth a click.

import { destructionInLabels } from '../../../../platform/net/writes/words.js';
import { digestOf } from '../../../../shared/support/digest.js';
import type { Notebook } from '../../../engine/notebook.js';
import type { Patience } from './patience.js';
import type { Control, Screen } from './screen.js';
import { viewOf } from './views.js';

const MAX_DEPTH = 8;
const MAX_MOVES = 5000;
/** Neighbours that did what an earlier one did, before the rest of them are put off or left out. */
const REPEATS_OF_NEIGHBOURS = 3;
/** A shorter list may be a menu, and is clicked to its end. */
const MIN_SAMPLED_LIST = 12;

const ORDER_OF_KINDS: Control['kind'][] = ['row', 'opener', 'button', 'switch', 'fields', 'tab', 'link'];

/** What a click on a control did on the first page that had it, and the controls that did the same on a second. */
const FIRST_EFFECTS = 'effects of controls';
const LAYOUT_CONTROLS = 'controls of the layout';
/** By view, the page whose tab explores it. */
const EXPLORERS = 'explorers of views';
const MAX_NOTES = 50_000;

const keysByControl = new WeakMap<Control, string>();

/** A click that is yet to be tried, and the way to it. */
export interface Move {
  control: Control;
  /** The click that brought its control on screen. None for a control of the page as it loads. */
  parent: Move | undefined;
  /** How many clicks lead to its control. */
  depth: number;
  /** The page's address at that time. */
  url: string;
  view: string;
  /** Which look at the page first showed it. */
  look: number;
  needsScroll: boolean;
}

/** What a click did. */
export interface Outcome {
  /** Equal for clicks that did the same. Empty if nothing happened. */
  effect: string;
  /** The same, but for the name of the record. */
  kindOfEffect: string;
  isNews: boolean;
  /** It brought something on screen without a request. */
  onlyShows: boolean;
}

/** What the clicks on the controls of one name, or of one list, have done. */
class Tally {
  private readonly effects = new Set<string>();
  /** How many controls it is of. */
  size = 0;
  private repeats = 0;

  add(effect: string): void {
    if (this.effects.has(effect)) this.repeats++;
    this.effects.add(effect);
  }

  /** What one of them showed has led to news, so they were not alike after all. */
  forgive(): void {
    this.repeats = 0;
  }

  get isRepeating(): boolean {
    return this.repeats > 0 && this.repeats >= this.effects.size;
  }

  /** Controls that each do something else are commands, and not the records of a list. */
  get isUniform(): boolean {
    return this.repeats >= REPEATS_OF_NEIGHBOURS && this.repeats > this.effects.size;
  }

  get isInert(): boolean {
    return this.effects.has('');
  }
}

export function chainOf(move: Move): Move[] {
  return move.parent ? [...chainOf(move.parent), move] : [move];
}

export function findOn({ controls }: Screen, { key, node, name }: Control): Control | undefined {
  return controls.find((one) => one.key === key || (one.node === node && one.name === name));
}

/** Depth first: what the last click has shown is tried before what was there already. */
export class ClickPlan {
  private readonly known = new Set<string>();
  private readonly waiting = new Map<string, Move>();
  private readonly tallies = new Map<string, Tally>();
  private looks = 0;
  /** What the views of the page's own path start with. */
  private home = '';

  /** @param shell Names the page's application, if it is one. Its other tabs can reach the same views by clicks. */
  constructor(
    private readonly page: string,
    private readonly shell: string | undefined,
    private readonly notes: Notebook,
    private readonly patience: Patience,
  ) {}

  get hasMovesLeft(): boolean {
    return this.waiting.size > 0;
  }

  /** Takes in the controls that a click has brought on screen. */
  add(
    { url, controls }: Screen,
    before: Screen | undefined,
    parent: Move | undefined,
    needsScroll = false,
  ): void {
    const depth = parent ? parent.depth + 1 : 0;
    if (depth >= MAX_DEPTH) return;
    this.home ||= viewOf(url).replace(/\?.*/, '?');
    const place = { parent, depth, url, view: viewOf(url), look: ++this.looks, needsScroll };
    // A control that has stayed is the same one, whatever has changed beside it.
    const stayed = new Set(before?.controls.map(({ node, name }) => `${node} ${name}`));
    const isOtherPanel = parent?.control.kind === 'tab' || (before && viewOf(before.url) !== place.view);
    for (const control of controls) {
      const { key, node, name, kind, isShown } = control;
      const isRevealed = isShown && this.waiting.get(key)?.control.isShown === false;
      const isKnown =
        this.known.has(key) || (stayed.has(`${node} ${name}`) && !(isOtherPanel && kind === 'button'));
      if (this.known.size >= MAX_MOVES) return;
      this.known.add(key);
      if ((isKnown && !isRevealed) || !this.mayClick(control)) continue;
      const move = { ...place, control };
      this.waiting.set(key, move);
      this.neighboursOf(move).size++;
    }
  }

  isAtHome(view: string): boolean {
    return view.startsWith(this.home);
  }

  /** Not one that says that it deletes or signs out. */
  mayClick({ labels }: Control): boolean {
    return !destructionInLabels(labels);
  }

  drop({ key }: Control): void {
    this.waiting.delete(key);
  }

  /** What came on screen with a control that cannot be brought back is gone too. */
  dropNeighbours({ look }: Move, screen: Screen): void {
    for (const [key, move] of this.waiting)
      if (move.look === look && !findOn(screen, move.control)) this.waiting.delete(key);
  }

  /** For a control that only a new load would bring back. */
  isWorthALoad(move: Move): boolean {
    const { kind, name, isShown, isInBanner, isCloser } = move.control;
    const neighbours = this.neighboursOf(move);
    const isInert = this.tallyOf(name).isInert || (neighbours.isUniform && neighbours.isInert);
    return (
      isShown &&
      !isInBanner &&
      !isCloser &&
      !isInert &&
      !isAgain(move) &&
      kind !== 'fields' &&
      kind !== 'switch'
    );
  }

  /** For a control that may do more when it is clicked again, as "Next" does. */
  repeat(move: Move): void {
    const depth = move.depth + 1;
    if (depth < MAX_DEPTH) this.waiting.set(move.control.key, { ...move, parent: move, depth });
  }

  next(screen: Screen): Move | undefined {
    const present = new Set(screen.controls.flatMap(({ key, node }) => [key, node]));
    const isNear = (move: Move): boolean =>
      chainOf(move).some(({ control }) => present.has(control.key) || present.has(control.node));
    let best: { move: Move; rank: number[] } | undefined;
    for (const [key, move] of this.waiting) {
      if (this.isNeedless(move)) this.waiting.delete(key);
      else if (this.isDue(move)) {
        const rank = this.rankOf(move, isNear(move));
        if (!best || isBefore(rank, best.rank)) best = { move, rank };
      }
    }
    if (!best) return undefined;
    const { control, view } = best.move;
    this.waiting.delete(control.key);
    if (this.shell !== undefined)
      this.notes.write({ topic: EXPLORERS, key: `${this.shell} ${view}`, value: this.page }, MAX_NOTES);
    return best.move;
  }

  learn(move: Move, { effect, kindOfEffect, isNews, onlyShows }: Outcome): void {
    const { control } = move;
    if (isAgain(move)) return;
    // The "Next" of one step shows the same kind of thing as that of the step before.
    (onlyShows ? this.namesakesOf(move) : this.tallyOf(control.name)).add(kindOfEffect);
    this.neighboursOf(move).add(kindOfEffect);
    for (const earlier of isNews ? chainOf(move).slice(0, -1) : [])
      for (const tally of [this.namesakesOf(earlier), this.neighboursOf(earlier)]) tally.forgive();

    const key = this.keyOf(control);
    const [firstEffect, firstPage] = this.notes.on(FIRST_EFFECTS).get(key)?.split(' ') ?? [];
    const isRepeat = firstEffect === digestOf(effect) && firstPage !== this.page;
    const value = `${digestOf(effect)} ${this.page}`;
    this.notes.write({ topic: isRepeat ? LAYOUT_CONTROLS : FIRST_EFFECTS, key, value }, MAX_NOTES);
  }

  private isNeedless(move: Move): boolean {
    const { control, view } = move;
    const neighbours = this.neighboursOf(move);
    const explorer = this.notes.on(EXPLORERS).get(`${this.shell} ${view}`);
    return (
      (explorer !== undefined && explorer !== this.page) ||
      this.tallyOf(control.name).isRepeating ||
      this.namesakesOf(move).isRepeating ||
      (neighbours.size >= MIN_SAMPLED_LIST && neighbours.isUniform && !neighbours.isInert) ||
      this.notes.on(LAYOUT_CONTROLS).has(this.keyOf(control))
    );
  }

  private isDue(move: Move): boolean {
    const leadsOn =
      ['tab', 'link', 'fields'].includes(move.control.kind) && !this.neighboursOf(move).isUniform;
    return this.patience.allows(move.view, leadsOn);
  }

  /** Compared from the left, and the lower goes first. What would take the rest off the screen comes after it. */
  private rankOf(move: Move, isNear: boolean): number[] {
    const { kind, isShown, isCloser } = move.control;
    const isDull = !isShown || kind === 'switch' || this.neighboursOf(move).isUniform;
    // Another tab may yet open that page.
    const isElsewhere = !this.isAtHome(move.view);
    return [
      Number(isElsewhere),
      Number(isDull),
      Number(!isNear),
      -move.look,
      Number(isCloser),
      ORDER_OF_KINDS.indexOf(kind),
    ];
  }

  private namesakesOf({ control, depth }: Move): Tally {
    return this.tallyOf(`${depth} ${control.name}`);
  }

  private neighboursOf({ control, depth }: Move): Tally {
    return this.tallyOf(`${depth} beside ${control.path}`);
  }

  private tallyOf(key: string): Tally {
    const tally = this.tallies.get(key) ?? new Tally();
    this.tallies.set(key, tally);
    return tally;
  }

  private keyOf(control: Control): string {
    const key = keysByControl.get(control) ?? digestOf(`${new URL(this.page).origin} ${control.name}`);
    keysByControl.set(control, key);
    return key;
  }
}

function isAgain({ control, parent }: Move): boolean {
  return control === parent?.control;
}

function isBefore(rank: readonly number[], other: readonly number[]): boolean {
  const at = rank.findIndex((value, index) => value !== other[index]);
  return (rank[at] ?? 0) < (other[at] ?? 0);
}
