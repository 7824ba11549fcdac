import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button, type ButtonProps } from './button.js';
import { ConfirmDialog } from './dialog.js';

type Question = Pick<ComponentProps<typeof ConfirmDialog>, 'title' | 'description' | 'action'>;

/** `ask` puts a question, and runs `act` if it is confirmed. The caller renders `confirmation`. */
export function useConfirmation(): {
  ask: (question: Question, act: () => void) => void;
  confirmation: ReactNode;
} {
  const [asked, setAsked] = useState<{ question: Question; act: () => void }>();
  const close = (): void => setAsked(undefined);
  const confirm = (): void => {
    close();
    asked?.act();
  };
  return {
    ask: (question, act) => setAsked({ question, act }),
    confirmation: asked && <ConfirmDialog {...asked.question} onConfirm={confirm} onClose={close} />,
  };
}

/** A button for what cannot be undone. */
export function ConfirmButton({
  question,
  onConfirm,
  ...button
}: ButtonProps & { question: Question; onConfirm: () => void }): ReactNode {
  const { ask, confirmation } = useConfirmation();
  return (
    <>
      <Button {...button} onClick={() => ask(question, onConfirm)} />
      {confirmation}
    </>
  );
}
