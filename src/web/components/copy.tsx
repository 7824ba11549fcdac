import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { toast } from '../support/toast.js';
import { IconButton } from './button.js';

/** Over plain HTTP beyond loopback there is no Clipboard API, but `execCommand` still works. */
async function copy(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!isCopied) throw new Error('The browser refused to copy');
}

interface CopyButtonProps {
  text: string | (() => string);
  label?: string;
  onCopied?: () => void;
}

export function CopyButton({ text, label = 'Copy', onCopied }: CopyButtonProps): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return undefined;
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [isCopied]);

  const onClick = (): void => {
    copy(typeof text === 'string' ? text : text()).then(
      () => {
        setCopied(true);
        onCopied?.();
      },
      () => toast({ title: 'Copy Failed', text: 'Select the text and copy it by hand.', destructive: true }),
    );
  };
  return <IconButton label={isCopied ? 'Copied' : label} icon={isCopied ? Check : Copy} onClick={onClick} />;
}

interface CodeBlockProps extends CopyButtonProps {
  text: string;
  children?: ReactNode;
}

/** Text to be copied, such as a command or a token. `children` may show it with highlights. */
export function CodeBlock({ text, children, ...button }: CodeBlockProps): ReactNode {
  return (
    <div className="flex items-start rounded-lg border bg-canvas p-1">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap px-2 py-1.5 text-xs leading-5">
        {children ?? text}
      </pre>
      <CopyButton text={text} {...button} />
    </div>
  );
}
