<?php
// Installs and fills the WordPress in the current folder. Arguments: the administrator's name and password, and the scale.
define('WP_INSTALLING', true);
function wp_new_blog_notification() {}
require 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$admin = wp_install('Wall Works', $argv[1], 'admin@lab.test', true, '', $argv[2])['user_id'];
wp_set_current_user($admin);
for ($round = 1; $round <= $argv[3]; $round++) {
    $n = $round > 1 ? $round : '';
    $author = wp_insert_user([
        'user_login' => "author$n", 'user_pass' => $argv[2], 'user_email' => "author$n@lab.test", 'role' => 'author',
    ]);
    $category = wp_create_category("Masonry$n");

    foreach (['Lime mortar', 'Coping stones', 'Dry walls'] as $index => $title) {
        $post = wp_insert_post([
            'post_title' => "$title$n",
            'post_content' => "<p>Notes on $title, with a <a href=\"/about/\">link</a>.</p>",
            'post_status' => 'publish',
            'post_date' => gmdate('Y-m-d H:i:s', time() - ($round - 1) * 31 * DAY_IN_SECONDS),
            'post_author' => $index ? $author : $admin,
            'post_category' => [$category],
            'tags_input' => ["stone$n"],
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
    wp_insert_post(['post_title' => "Unfinished$n", 'post_content' => 'A draft.']);
    wp_trash_post(wp_insert_post(['post_title' => "Discarded$n", 'post_content' => 'In the bin.']));
    foreach (['About', 'Prices'] as $title) {
        wp_insert_post(['post_type' => 'page', 'post_title' => "$title$n", 'post_content' => "$title.", 'post_status' => 'publish']);
    }
    $upload = wp_upload_bits("prices$n.txt", null, 'A wall: on request.');
    wp_insert_attachment(['post_title' => "Price list$n", 'post_mime_type' => 'text/plain'], $upload['file']);
}

foreach (['active', 'inactive'] as $name) {
    file_put_contents(WP_PLUGIN_DIR . "/$name.php", "<?php\n/* Plugin Name: An $name plugin */\n");
}
// A browser stores this on an administrator's first visit.
update_site_option('can_compress_scripts', 1);
activate_plugin('active.php');
$wp_rewrite->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');
