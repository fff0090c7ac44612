-- Whether a document's votes, the best first, have a winner. A page in which the model knows no word has a tie.
-- @takes votes
$votes[1]['score'] > $votes[2]['score']
