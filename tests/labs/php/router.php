<?php
// Makes PHP's own server answer as Apache would, and keep an access log that shows what was posted.
register_shutdown_function(function () {
    $time = gmdate('H:i:s', $_SERVER['REQUEST_TIME']);
    $body = substr(http_build_query($_POST) ?: rawurlencode(file_get_contents('php://input')), 0, 500);
    $line = "$time $_SERVER[REQUEST_METHOD] $_SERVER[REQUEST_URI] " . http_response_code() . " $body";
    file_put_contents(getenv('ACCESS_LOG'), rtrim($line) . "\n", FILE_APPEND);
});

$asked = explode('?', $_SERVER['REQUEST_URI'])[0];
$onDisk = $_SERVER['DOCUMENT_ROOT'] . rawurldecode($asked);
if (is_dir($onDisk) && !str_ends_with($asked, '/')) {
    header("Location: $asked/", true, 301);
} elseif (is_dir($onDisk) && !is_file("$onDisk/index.php")) {
    http_response_code(403);
} elseif (file_exists($onDisk) || str_starts_with($asked, "$_SERVER[SCRIPT_NAME]/")) {
    return false;
} elseif (getenv('REWRITES')) {
    unset($_SERVER['PATH_INFO']);
    $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
    require $_SERVER['SCRIPT_FILENAME'] = "$_SERVER[DOCUMENT_ROOT]/index.php";
} else {
    http_response_code(404);
}
