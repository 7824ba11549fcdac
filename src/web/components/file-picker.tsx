import { type ComponentProps, type ReactNode, useRef } from 'react';
import { Button, type ButtonProps } from './button.js';

type FilePickerProps = ButtonProps &
  Pick<ComponentProps<'input'>, 'accept' | 'multiple'> & { onFiles: (files: File[]) => void };

/** A button that asks for files. The same file can be picked twice in a row. */
export function FilePicker({ accept, multiple, onFiles, ...button }: FilePickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        hidden
        type="file"
        accept={accept}
        multiple={multiple}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}
