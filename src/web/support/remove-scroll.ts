/**
 * Stands in for `react-remove-scroll`, which only Radix's overlay and modal menus render. The content security policy
 * rules those out, so every page would load it for nothing.
 */
export function RemoveScroll(): never {
  throw new Error('Locking the scroll needs an inline style sheet');
}
