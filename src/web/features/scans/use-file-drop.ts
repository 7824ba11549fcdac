import { useEffect, useEffectEvent, useState } from 'react';

/** Takes files that are dropped anywhere on the dashboard, and returns whether files are being dragged over it. */
export function useFileDrop(onFiles: (files: File[]) => void, isEnabled: boolean): boolean {
  const [isOver, setOver] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    const { type, target, dataTransfer } = event;
    const isOurs = target instanceof Element && target.closest('.parapet');
    if (!isOurs || !dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setOver(type === 'dragover');
    if (type === 'drop') onFiles([...dataTransfer.files]);
  });
  useEffect(() => {
    if (!isEnabled) return undefined;
    const leaving = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      document.addEventListener(type, (event) => handle(event), { signal: leaving.signal });
    return () => leaving.abort();
  }, [isEnabled]);
  return isOver;
}
