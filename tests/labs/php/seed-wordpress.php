<?php
// Installs and fills the WordPress in the current folder. Arguments: the administrator's name and password.
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}
require 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$admin = wp_install('Wall Works', $argv[1], 'admin@lab.test', true, '', $argv[2])['user_id'];
wp_set_current_user($admin);
$author = wp_insert_user([
    'user_login' => 'author', 'user_pass' => wp_generate_password(), 'user_email' => 'author@lab.test', 'role' => 'author',
]);
$category = wp_create_category('Masonry');

foreach (['Lime mortar', 'Coping stones', 'Dry walls'] as $index => $title) {
    $post = wp_insert_post([
        'post_title' => $title,
        'post_content' => "<p>Notes on $title, with a <a href=\"/about/\">link</a>.</p>",
        'post_status' => 'publish',
        'post_author' => $index ? $author : $admin,
        'post_category' => [$category],
        'tags_input' => ['stone'],
    ]);
    foreach (['Pending', 'Approved'] as $isApproved => $state) {
        wp_insert_comment([
            'comment_post_ID' => $post,
            'comment_author' => 'Reader',
            'comment_author_email' => 'reader@lab.test',
            'comment_content' => "$state comment on $title.",
            'comment_approved' => $isApproved,
        ]);
    }
}
wp_insert_post(['post_title' => 'Unfinished', 'post_content' => 'A draft.']);
wp_trash_post(wp_insert_post(['post_title' => 'Discarded', 'post_content' => 'In the bin.']));
foreach (['About', 'Prices'] as $title) {
    wp_insert_post(['post_type' => 'page', 'post_title' => $title, 'post_content' => "$title.", 'post_status' => 'publish']);
}
$upload = wp_upload_bits('prices.txt', null, 'A wall: on request.');
wp_insert_attachment(['post_title' => 'Price list', 'post_mime_type' => 'text/plain'], $upload['file']);

foreach (['active', 'inactive'] as $name) {
    file_put_contents(WP_PLUGIN_DIR . "/$name.php", "<?php\n/* Plugin Name: An $name plugin */\n");
}
// A browser stores this on an administrator's first visit.
update_site_option('can_compress_scripts', 1);
activate_plugin('active.php');
$wp_rewrite->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');
