/** Has the browser ask before the page is reloaded or closed. Returns the function that ends this. */
export function askBeforeUnload(): () => void {
  const ask = (event: Event): void => event.preventDefault();
  addEventListener('beforeunload', ask);
  return () => removeEventListener('beforeunload', ask);
}
