import { cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { lacks, programPath } from '../support/programs.js';
import { type Application, watchAll } from './changes.js';
import { LabClient } from './lab-client.js';
import { MARIADB_PROGRAMS, mariadb } from './mariadb.js';
import { type PageTypes, under } from './page-types.js';
import { phpSite } from './php/index.js';

const PROGRAM = '/usr/share/wordpress';
const THEME = 'twentytwentyone';
const ADMIN = { user: 'admin', password: 'wordpress-lab-password' };

const SET_ASIDE = [
  // A user's sessions, which every sign-in adds to.
  /^wordpress\.wp_usermeta \d+ \d+ session_tokens /,
  /^UPDATE `wp_usermeta` .* `meta_key` = 'session_tokens'/,
  // The files last seen in the theme and plugin editors, which opening one adds to.
  /^wordpress\.wp_options \d+ recently_edited /,
  /^UPDATE `wp_options` .* `option_name` = 'recently_edited'/,
  // Every view of the permalink settings builds this cache again. Its row is compared all the same.
  /^UPDATE `wp_options` .* `option_name` = 'rewrite_rules'/,
];

/** The first visit to each of these fills a cache or stores a default. On a site in use, that is long past. */
const PUBLIC_PAGES = ['/', '/lime-mortar/', '/about/', '/feed/', '/?s=wall'];
const ADMIN_PAGES = [
  'index.php',
  'edit.php',
  'edit-comments.php',
  'upload.php',
  'themes.php',
  'widgets.php',
  'nav-menus.php',
  'customize.php',
  'theme-editor.php',
  'plugins.php',
  'plugin-editor.php',
  'profile.php',
  'site-health.php',
  'site-health.php?tab=debug',
  'options-privacy.php?tab=policyguide',
  'options-general.php',
  'options-permalink.php',
  'options-privacy.php',
  'update-core.php?force-check=1',
  'admin-ajax.php?action=dashboard-widgets&widget=dashboard_primary&pagenow=dashboard',
];

/** Some would run out after a minute, and be filled again by whoever came next. */
const KEEP_CACHES = `update wordpress.wp_options set option_value = option_value + 86400 where option_name like '%transient_timeout%'`;

/** The editors of posts are left out, since opening one stores a draft or a lock. */
const PAGE_TYPES: PageTypes = {
  anonymous: under(
    '',
    String.raw`/ /{lime-mortar:(hello-world|lime-mortar|coping-stones|dry-walls)\d*}/ /{about:(sample-page|about|prices)\d*}/
    /category/{masonry}/ /tag/{stone}/ /author/{admin}/ /?s={wall:.+}`,
  ),
  signedIn: under(
    '/wp-admin/',
    `{index.php:(index.php)?} update-core.php about.php credits.php freedoms.php privacy.php
    edit.php edit.php?post_type=page edit-tags.php?taxonomy=category edit-tags.php?taxonomy=post_tag
    term.php?taxonomy={category}&tag_ID={1} upload.php media-new.php edit-comments.php comment.php?action=editcomment&c={1}
    themes.php theme-install.php customize.php widgets.php nav-menus.php theme-editor.php
    plugins.php plugin-install.php plugin-editor.php users.php user-new.php profile.php user-edit.php?user_id={2}
    tools.php import.php export.php site-health.php site-health.php?tab=debug export-personal-data.php erase-personal-data.php
    options-general.php options-writing.php options-reading.php options-discussion.php options-media.php
    options-permalink.php options-privacy.php options-privacy.php?tab=policyguide`,
  ),
};

export function lacksWordpress(): boolean {
  return lacks('php', ...MARIADB_PROGRAMS, join(PROGRAM, 'wp-content/themes', THEME));
}

/** Debian's WordPress, with posts, pages, comments, a second user, plugins and a theme that it may edit. */
export async function wordpress({ scale = 1 } = {}): Promise<Application> {
  const [database, site] = await Promise.all([mariadb(), phpSite(PROGRAM, { rewrites: true })]);
  const { origin, root, accessLog } = site;
  await database.query('create database wordpress');
  const constants = {
    DB_HOST: `127.0.0.1:${database.port}`,
    DB_NAME: 'wordpress',
    DB_USER: 'root',
    DB_PASSWORD: '',
    DB_CHARSET: 'utf8mb4',
    WP_HOME: origin,
    WP_SITEURL: origin,
    WP_DEFAULT_THEME: THEME,
    // Otherwise any visit starts the jobs that are due.
    DISABLE_WP_CRON: true,
  };
  const defines = Object.entries(constants).map(
    ([name, value]) => `define('${name}', ${JSON.stringify(value)});`,
  );
  writeFileSync(
    join(root, 'wp-config.php'),
    `<?php ${defines.join('\n')} $table_prefix = 'wp_'; require_once ABSPATH . 'wp-settings.php';`,
  );
  cpSync('tests/labs/php/offline-wordpress.php', join(root, 'wp-content/mu-plugins/offline.php'));
  const seed = resolve('tests/labs/php/seed-wordpress.php');
  await execa(programPath('php')!, [seed, ADMIN.user, ADMIN.password, `${scale}`], { cwd: root });

  const [admin, url] = [new LabClient(origin), `${origin}/wp-login.php`];
  await admin.open(url, { log: ADMIN.user, pwd: ADMIN.password });
  for (const page of [...PUBLIC_PAGES, ...ADMIN_PAGES.map((name) => `/wp-admin/${name}`)])
    await admin.open(page);
  // The health page's scripts ask for this test, which stores its first result.
  const nonce = await admin.open('/wp-admin/admin-ajax.php?action=rest-nonce');
  await admin.open(`/wp-json/wp-site-health/v1/tests/https-status?_wpnonce=${nonce}`);
  await database.query(KEEP_CACHES);
  return {
    origin,
    login: { url, ...ADMIN },
    admin,
    accessLog,
    pageTypes: PAGE_TYPES,
    watch: watchAll(database.watch(SET_ASIDE), site.watch),
  };
}
