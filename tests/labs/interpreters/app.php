<?php
// Flaws on PHP's own XML parser, XPath, include and eval. /flawed/NAME and /safe/NAME differ only in the fix,
// and a file "fixed" beside this one makes the flawed take the safe way too.
[, $side, $name] = explode('/', parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH)) + ['', '', ''];
$safe = $side === 'safe' || is_file(__DIR__ . '/fixed');
$v = is_string($_REQUEST['v'] ?? null) ? $_REQUEST['v'] : '';
libxml_use_internal_errors(true);

function people(string $flawed, callable $matches, bool $tellsErrors = false): string
{
    global $safe;
    $xml = simplexml_load_string('<people><person id="1"><name>ada</name><role>engineer</role></person>'
        . '<person id="2"><name>bo</name><role>porter</role></person></people>');
    $found = $safe ? array_filter($xml->xpath('//person'), $matches) : @$xml->xpath($flawed);
    if ($found === false && $tellsErrors) http_response_code(500);
    return 'Roles: ' . implode(', ', array_map(fn ($person) => $person->role, $found ?: []));
}

function order(string $xml, int $flags): string
{
    global $safe;
    $order = simplexml_load_string($xml, options: $safe ? 0 : $flags);
    return $order === false ? 'That is no order.' : 'Ordered ' . htmlspecialchars($order->item);
}

function run(string $code): void
{
    try {
        eval($code);
    } catch (Throwable) {
        echo '';
    }
}

function store(array $allowed, ?string $as = null): string
{
    global $safe;
    $file = $_FILES['v'] ?? null;
    if (!$file || $file['error']) return 'Choose a file.';
    $extension = pathinfo($file['name'], PATHINFO_EXTENSION);
    if (!in_array($extension, $safe ? ['png'] : $allowed)) return 'Only pictures, please.';
    $stored = $as ? "$as.$extension" : basename($file['name']);
    move_uploaded_file($file['tmp_name'], __DIR__ . "/kept/$stored");
    return 'Saved as <a href="/kept/' . rawurlencode($stored) . '">your file</a>';
}

$link = fn (string $value) => '<a href="/SIDE/NAME?v=' . rawurlencode($value) . '">NAME</a>';
$form = fn (string $control) => "<form method=post enctype=multipart/form-data action=/SIDE/NAME>$control<button>Go</button></form>";
$xml = '<order><item>lamp</item></order>';

$cases = [
    'xpath-string' => [$link('ada'), fn () => people("//person[name='$v']", fn ($one) => $one->name == $v)],
    'xpath-number' => [$link('1'), fn () => people("//person[@id=$v]", fn ($one) => $one['id'] == $v)],
    'xpath-no-match' => [$link('cy'), fn () => people("//person[name=\"$v\"]", fn ($one) => $one->name == $v, true)],
    'xpath-search' => [
        '<form action=/SIDE/NAME><input name=v><button>Search</button></form>',
        fn () => people("//person[contains(name,'$v')]", fn ($one) => str_contains($one->name, $v)),
    ],
    'xxe-entity' => [$link($xml), fn () => order($v, LIBXML_NOENT)],
    'xxe-dtd' => [$form("<textarea name=v>$xml</textarea>"), fn () => order($v, LIBXML_DTDLOAD) ? 'Thanks.' : ''],
    'xxe-files' => [$link($xml), fn () => order($v, LIBXML_NOENT | LIBXML_NONET)],
    'include' => [
        $link('welcome'),
        function () use ($v, $safe) {
            if (!$safe || $v === 'welcome') @include "$v.inc";
            return 'The end.';
        },
    ],
    'eval-whole' => [$link('2'), fn () => 'Twice: ' . ($safe ? 2 * (int) $v : run("echo $v;"))],
    'eval-string' => [$link('ada'), fn () => 'Hello ' . ($safe ? htmlspecialchars($v) : run("echo htmlspecialchars('$v');"))],
    'upload-script' => [$form('<input type=file name=v>'), fn () => store(['png', 'php'])],
    'upload-renamed-page' => [$form('<input type=file name=v>'), fn () => store(['png', 'svg'], uniqid())],
];

echo '<!doctype html><title>Office</title>';
if (isset($cases[$name])) {
    echo '<main>', $cases[$name][1](), '</main>';
} elseif ($side === '') {
    foreach ($cases as $case => [$entrance])
        foreach (['flawed', 'safe'] as $twin) echo strtr($entrance, ['SIDE' => $twin, 'NAME' => $case]);
} else {
    http_response_code(404);
}
