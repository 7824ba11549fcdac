<?php
// Makes PHP's own server answer as Apache would, and keep an access log that shows what was posted.
register_shutdown_function(function () {
    $time = gmdate('H:i:s', $_SERVER['REQUEST_TIME']);
    $body = substr(http_build_query($_POST) ?: rawurlencode(file_get_contents('php://input')), 0, 500);
    $line = "$time $_SERVER[REQUEST_METHOD] $_SERVER[REQUEST_URI] " . http_response_code() . " $body";
    file_put_contents(getenv('ACCESS_LOG'), rtrim($line) . "\n", FILE_APPEND);
});

return (function () {
    $path = explode('?', $_SERVER['REQUEST_URI'])[0];
    $file = $_SERVER['DOCUMENT_ROOT'] . rawurldecode($path);
    if (is_dir($file) && !str_ends_with($path, '/')) {
        header("Location: $path/", true, 301);
    } elseif (is_dir($file) && !is_file("$file/index.php")) {
        http_response_code(403);
    } elseif (file_exists($file) || str_starts_with($path, "$_SERVER[SCRIPT_NAME]/") || getenv('REWRITES')) {
        return false;
    } else {
        http_response_code(404);
    }
    return true;
})();
