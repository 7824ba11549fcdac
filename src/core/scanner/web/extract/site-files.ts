import { extractCss } from './css.js';
import type { Document } from './document.js';
import { extractScript } from './script.js';
import { readTags, TextRun } from './tags.js';
import { looksLikeUrl } from './text.js';

/** What robots.txt keeps crawlers from is often what is worth testing, so every rule is a lead. */
export function extractRobots(text: string, document: Document): void {
  for (const [, rule = '', value = ''] of text.matchAll(
    /^[ \t]{0,20}(allow|disallow|sitemap)[ \t]{0,20}:[ \t]{0,20}([^\s#]+)/gim,
  )) {
    const isSitemap = rule.toLowerCase() === 'sitemap';
    document.add({ url: isSitemap ? value : value.replace(/[*$].*/, ''), use: 'mention', isSitemap });
  }
}

/** Sitemaps and their indexes, feeds, SVG and any other XML. */
export function extractXml(xml: string, document: Document): void {
  const run = new TextRun();
  let isIndex = false;
  let isSitemap = false;
  const take = (value: string): void => {
    const url = value.trim().replaceAll(' ', '%20');
    if (looksLikeUrl(value.trim()) || /^https?:\/\/\S/.test(url))
      document.add({ url, use: 'mention', isSitemap: isIndex, isListedPage: isSitemap });
  };

  readTags(
    xml,
    {
      open(tag, attributes) {
        run.take();
        isSitemap ||= tag.endsWith('urlset');
        isIndex ||= tag.endsWith('sitemapindex');
        for (const [name, value] of attributes) {
          if (/(?:^|:)(?:href|src|url)$/.test(name)) take(value);
          else if (value.includes('url(')) extractCss(value, document);
        }
      },
      close(tag) {
        if (tag === 'style') extractCss(run.take(), document);
        else if (tag === 'script') extractScript(run.take(), document);
        else take(run.take());
      },
      text: (text) => run.add(text),
      comment() {},
      declaration: (text) => extractScript(text, document),
    },
    true,
  );
}
