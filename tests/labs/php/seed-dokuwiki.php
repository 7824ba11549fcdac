<?php
// Fills a DokuWiki. Arguments: its program's folder, the scale, and the author's name.
define('DOKU_INC', "$argv[1]/");
define('NOSESSION', true);
require DOKU_INC . 'inc/init.php';
$_SERVER['REMOTE_USER'] = $argv[3];

$pages = ['start' => "====== Start ======\nAll about:\n"];
for ($round = 1; $round <= $argv[2]; $round++) {
    $n = $round > 1 ? $round : '';
    $pages['start'] .= "  * [[walls$n]]\n";
    $pages["walls$n"] = "====== Walls $n ======\nWalls have parapets. See [[stone:coping$n]] and [[unwritten$n]].\n\n{{stone:wall$n.png?40}}";
    $pages["stone:coping$n"] = "====== Coping $n ======\nIt tops [[:walls$n]].\n===== Prices =====\n^ Stone ^ Price ^\n| Slate | 40 |";
    $pages["private:wages$n"] = "====== Wages $n ======\nFor members only.";
    io_saveFile(mediaFN("stone:wall$n.png"), file_get_contents(DOKU_INC . 'lib/images/license/button/cc-by.png'));
}
// Two revisions of each, so that there is a history to compare.
foreach (['', "\n\nChecked."] as $addition) {
    // A revision is named by its second.
    if ($addition) sleep(1);
    foreach ($pages as $id => $text) saveWikiText($id, $text . $addition, $addition ? 'Checked' : 'Created');
}
foreach (array_keys($pages) as $id) idx_addPage($id);
