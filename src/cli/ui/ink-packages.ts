// Built as an ES module of its own. See with-ink.ts.
import * as ink from 'ink';
import react from 'react';
import jsxRuntime from 'react/jsx-runtime';

export default { ink, react, 'react/jsx-runtime': jsxRuntime };
