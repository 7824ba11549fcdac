import { Box, renderToString, Text } from 'ink';
import type { ReactElement } from 'react';
import { summarise } from '../../core/results/formats/export/summary/index.js';
import type { SummarySection, Table } from '../../core/results/formats/export/summary/section.js';
import type { Report } from '../../core/shared/contracts/report.js';
import { plural, printable } from '../../core/shared/support/text.js';
import { colourOfStatus } from './colours.js';
import { DataTable } from './data-table.js';

// Laying out is slow, and nobody reads more than this on a screen.
const MAX_ROWS = 300;

export function drawReport(report: Report, width: number): string {
  const { heading, sections } = summarise(report);
  const [title, ...details] = heading.map(printable);
  return draw(
    <Box flexDirection="column" marginTop={1}>
      <Text bold color={colourOfStatus(report.scan.status)}>
        {title}
      </Text>
      <Text>{details.join('\n')}</Text>
      {sections.map((section) => (
        <Box key={section.title} flexDirection="column" marginTop={1}>
          <Text bold>{section.title}</Text>
          <SectionBody section={section} width={width} />
        </Box>
      ))}
    </Box>,
    width,
  );
}

export function drawTable(table: Table, width: number): string {
  return draw(<SectionBody section={{ ...table, notes: [] }} width={width} />, width);
}

interface SectionBodyProps {
  section: Omit<SummarySection, 'title'>;
  width: number;
}

function SectionBody({ section, width }: SectionBodyProps): ReactElement {
  const hidden = section.rows.length - MAX_ROWS;
  const notes = [
    ...(hidden > 0 ? [`${plural(hidden, 'more row')}; send the output to a file or a pipe for all.`] : []),
    ...section.notes,
  ];
  return (
    <Box flexDirection="column">
      {section.rows.length > 0 && (
        <DataTable table={{ ...section, rows: section.rows.slice(0, MAX_ROWS) }} width={width} />
      )}
      {notes.length > 0 && <Text>{notes.map(printable).join('\n')}</Text>}
    </Box>
  );
}

function draw(element: ReactElement, columns: number): string {
  return `${renderToString(element, { columns })}\n`;
}
