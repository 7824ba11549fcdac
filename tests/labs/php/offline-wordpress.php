<?php
// A must-use plugin for a site without a network.
add_filter('pre_http_request', fn () => new WP_Error('offline', 'This site has no network.'));
add_filter('pre_option_show_avatars', '__return_zero');
// Each check for updates would fail, and store its time.
foreach (['core', 'plugins', 'themes'] as $kind) {
    add_filter("pre_site_transient_update_$kind", fn () => (object) [
        'last_checked' => time(), 'version_checked' => $GLOBALS['wp_version'], 'updates' => [], 'response' => [],
    ]);
    add_filter("pre_set_site_transient_update_$kind", '__return_empty_array');
}

// The default sender is made from the host, and WordPress sends nothing from an IP address.
add_filter('wp_mail_from', fn () => 'wordpress@lab.test');

// So that the statement log says which request made each write.
if (PHP_SAPI !== 'cli') add_filter('query', function ($sql) {
    $request = preg_replace('/[*\'"`\\\\]|[^ -~]/', '_', "$_SERVER[REQUEST_METHOD] $_SERVER[REQUEST_URI]");
    return "$sql /* $request */";
});
