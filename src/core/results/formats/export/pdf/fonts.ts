import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { create, type Font } from 'fontkit';
import { packageFile } from '../../../../shared/support/package-file.js';
import { Face } from './face.js';
import FONT_FILES from './font-files.json' with { type: 'json' };

export type Family = keyof typeof FONT_FILES;

/** The build packs the files of `font-files.json` into this folder. */
const FOLDER = packageFile('dist/fonts');

/** A monospaced font would pull joined letters apart. */
const JOINED = /\p{Script=Arabic}/u;

/** The fonts of one PDF. A file is read only when those before it lack a character. */
export class Fonts {
  readonly #faces = new Map<string, Face>();
  readonly #chosen: Record<Family, Map<string, Face | undefined>> = {
    regular: new Map(),
    bold: new Map(),
    mono: new Map(),
  };

  constructor(private readonly pdf: PDFKit.PDFDocument) {}

  /** The first that has all of a letter and its marks. */
  faceFor(cluster: string, family: Family): Face | undefined {
    const chosen = this.#chosen[family];
    if (!chosen.has(cluster)) {
      const own = family === 'mono' && JOINED.test(cluster) ? [] : FONT_FILES[family];
      const file = [...own, ...FONT_FILES.regular].find((each) =>
        [...cluster].every((character) => this.#open(each).has(character)),
      );
      chosen.set(cluster, file ? this.#open(file) : undefined);
    }
    return chosen.get(cluster);
  }

  #open(file: string): Face {
    const name = basename(file);
    let face = this.#faces.get(name);
    if (!face) {
      face = new Face(name, create(gunzipSync(readFileSync(join(FOLDER, `${name}.gz`)))) as Font);
      this.#faces.set(name, face);
      // The declarations do not know that PDFKit takes a parsed font.
      this.pdf.registerFont(name, face.forPdfKit() as unknown as Buffer);
    }
    return face;
  }
}
