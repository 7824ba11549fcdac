<?php
// A signed-in shop on PostgreSQL, in the style of hand-written PHP. With SAFE=1, every flaw is fixed.
session_start();
define('SAFE', getenv('SAFE') === '1');
$db = pg_pconnect(getenv('DATABASE'));
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
$posted = $_SERVER['REQUEST_METHOD'] === 'POST';
$_SESSION['token'] ??= bin2hex(random_bytes(16));

function h($text) { return htmlspecialchars($text ?? ''); }
function shown($text) { return SAFE ? h($text) : $text; }
function text($value) { global $db; return SAFE ? pg_escape_string($db, $value) : $value; }
function number($value) { return SAFE ? (int) $value : $value; }
function rows($sql) { global $db; $result = @pg_query($db, $sql); return $result ? pg_fetch_all($result) : null; }
function titles($rows) { return implode(', ', array_map('h', array_column($rows ?? [], 'title'))); }
function go($to) { header("Location: $to"); exit; }
function form($action, $fields) {
  return "<form method=post action=$action><input type=hidden name=_t value={$_SESSION['token']}>$fields<button>Go</button></form>";
}
function page($body) {
  $flash = $_SESSION['flash'] ?? '';
  unset($_SESSION['flash']);
  exit("<!doctype html><title>Shop</title><nav><a href=/>Home</a> <a href=/bye>Log out</a></nav><p>$flash</p>$body");
}

if ($posted && ($_POST['_t'] ?? '') !== $_SESSION['token']) page('The form has expired.');
if ($path === '/login') {
  if (!$posted || $_POST['pw'] !== 'shop-lab-password') page(form('/login', '<input name=who><input type=password name=pw>'));
  $_SESSION = ['left' => 400, 'token' => bin2hex(random_bytes(16))];
  go('/');
}
if (($_SESSION['left'] ?? 0) <= 0) go('/login');
$_SESSION['left']--;

switch ($path) {
  case '/':
    $links = ['item?id=1', 'stock?id=2', 'seen?id=1', 'list?sort=title', 'top?count=2', 'brand?name=acme', 'find',
      'contact', 'tickets', 'tickets/new', 'notes', 'profile', 'card', 'coupon', 'trace', 'manual?chapter=one.txt',
      'preview?text=hello', 'popular', 'tags?tags=a,b'];
    page(implode(' ', array_map(fn($link) => "<a href='/$link'>More</a>", $links)));
  case '/item':
    $found = rows('select * from items where id = ' . number($_GET['id']));
    page($found === null ? h(pg_last_error($db)) : titles($found));
  case '/stock':
    page(rows('select 1 from items where id in (' . number($_GET['id']) . ', 0)') ? 'In stock' : 'Sold out');
  case '/seen':
    rows('select count(*) from items where id = ' . number($_GET['id']));
    page('Noted.');
  case '/list':
    $sort = SAFE && !in_array($_GET['sort'], ['id', 'title']) ? 'id' : $_GET['sort'];
    page(titles(rows("select * from items order by $sort")));
  case '/top':
    page(titles(rows('select * from items order by id limit ' . number($_GET['count']))));
  case '/brand':
    page(titles(rows("select * from items where lower(brand) = lower('" . text($_GET['name']) . "')")));
  case '/find':
    $word = $_GET['q'] ?? '';
    if ($word) rows("insert into searches (word) values ('" . pg_escape_string($db, $word) . "')");
    $found = rows("select * from items where title ilike '%" . text($word) . "%' and id > 0");
    page('<form><input name=q value="' . h($word) . '"></form>' . titles($found));
  case '/popular':
    page(implode('<br>', array_map('shown', array_column(rows('select word from searches order by id desc'), 'word'))));
  case '/contact':
    if (!$posted) page(form('/contact', '<select name=topic><option>Sales<option>Help</select><textarea name=body></textarea>'));
    if (!in_array($_POST['topic'], ['Sales', 'Help'])) page('Choose a topic.');
    rows("insert into messages values ('{$_POST['topic']}', '" . text($_POST['body']) . "')");
    page('Thank you.');
  case '/tickets/new':
    if (!$posted) page(form('/tickets/new', '<input name=title><textarea name=body></textarea>'));
    pg_query_params($db, 'insert into tickets (title, body) values ($1, $2)', [$_POST['title'], $_POST['body']]);
    page('We will be in touch.');
  case '/tickets':
    $link = fn($row) => "<li><a href=/ticket?no={$row['id']}>" . h($row['title']) . '</a>';
    page(implode('', array_map($link, rows('select * from tickets order by id desc limit 20'))));
  case '/ticket':
    page(shown(rows('select body from tickets where id = ' . (int) $_GET['no'])[0]['body'] ?? ''));
  case '/notes':
    if (!$posted) page(form('/notes', '<textarea name=note></textarea>'));
    go('/note?no=' . pg_fetch_result(pg_query_params($db, 'insert into notes (body) values ($1) returning id', [$_POST['note']]), 0));
  case '/note':
    page(shown(rows('select body from notes where id = ' . (int) $_GET['no'])[0]['body'] ?? ''));
  case '/profile':
    if ($posted) pg_query_params($db, 'update profile set motto = $1, phone = $2', [$_POST['motto'], $_POST['phone']]);
    page(form('/profile', '<input name=motto value=Onwards><input name=phone value=5550100>'));
  case '/card':
    page('<q>' . shown(rows('select motto from profile')[0]['motto']) . '</q>');
  case '/coupon':
    if (!$posted) page(form('/coupon', '<input name=code>'));
    $_SESSION['flash'] = 'There is no coupon ' . shown($_POST['code']);
    go('/coupon');
  case '/trace':
    if (!$posted) page(form('/trace', '<input name=parcel>'));
    if (preg_match('/[;&]/', $_POST['parcel'])) page('That is no parcel number.');
    page(h(shell_exec('test -n ' . (SAFE ? escapeshellarg($_POST['parcel']) : $_POST['parcel']) . ' 2>/dev/null </dev/null')));
  case '/manual':
    page(h(@file_get_contents(__DIR__ . '/' . (SAFE ? basename($_GET['chapter']) . '.txt' : $_GET['chapter']))));
  case '/preview':
    page(strip_tags($_GET['text'], SAFE ? '' : '<b><i>'));
  case '/tags':
    page(count(explode(',', $_GET['tags'])) . ' tags, ' . str_word_count($_GET['tags']) . ' words, ' . strlen($_GET['tags']));
  case '/bye':
    session_destroy();
    go('/login');
}
http_response_code(404);
page('There is no such page.');
