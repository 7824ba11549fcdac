function dropRepeat(event: MouseEvent): void {
  if (event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  } else removeEventListener('click', dropRepeat, true);
}

/**
 * Drops the rest of the double click that is in progress, if one is. A quick server answers between the two clicks,
 * and the second would then repeat the action, undo it, or hit the row that has moved up.
 */
export function ignoreRepeatedClick(): void {
  addEventListener('click', dropRepeat, true);
}
