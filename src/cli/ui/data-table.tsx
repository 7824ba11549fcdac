import { Box, Text } from 'ink';
import InkTableExport from 'ink-table';
import type { PropsWithChildren, ReactElement } from 'react';
import type { Table } from '../../core/results/formats/export/summary/section.js';
import { printableTable } from '../../core/results/formats/export/text.js';
import { severitySchema } from '../../core/shared/contracts/finding.js';
import { SEVERITY_COLOURS } from './colours.js';
import { fitTable } from './fit-table.js';

// A CommonJS module: loaders disagree on whether its default export is the class or holds it.
const InkTable = InkTableExport.default ?? InkTableExport;

type Part = PropsWithChildren<{ column?: number }>;

/**
 * ink-table rules off every row and measures text in UTF-16 units. So the whole body goes in as one tall
 * row, and each part is drawn at the width that was measured here.
 */
export function DataTable({ table, width }: { table: Table; width: number }): ReactElement {
  const { columns, rows, widths } = fitTable(printableTable(table), width);
  const widthOf = (column: number): number => (widths[column] ?? 0) + 2;
  const body = Object.fromEntries(columns.map((name) => [name, '']));

  const header = ({ column = 0 }: Part): ReactElement => (
    <Box width={widthOf(column)} paddingX={1} flexShrink={0}>
      <Text bold>{columns[column]}</Text>
    </Box>
  );
  const cell = ({ column = 0 }: Part): ReactElement => (
    <Box width={widthOf(column)} paddingX={1} flexShrink={0} flexDirection="column">
      {rows.map((row, line) => (
        <Text key={line} color={colourOf(columns[column], row[column])} wrap="truncate">
          {row[column] || ' '}
        </Text>
      ))}
    </Box>
  );
  const skeleton = ({ column, children }: Part): ReactElement => {
    if (children !== '│')
      return <Text dimColor>{column === undefined ? children : '─'.repeat(widthOf(column))}</Text>;
    return (
      <Box
        width={1}
        flexShrink={0}
        borderStyle="single"
        borderDimColor
        borderTop={false}
        borderBottom={false}
        borderRight={false}
      />
    );
  };
  return <InkTable data={[body]} columns={columns} header={header} cell={cell} skeleton={skeleton} />;
}

function colourOf(column: string | undefined, cell: string | undefined): string | undefined {
  const severity = column === 'Severity' ? severitySchema.safeParse(cell?.toLowerCase()).data : undefined;
  return severity && SEVERITY_COLOURS[severity];
}
