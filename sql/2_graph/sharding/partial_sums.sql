-- One row is a word with its sums from one shard of the bags, packed for the disk.
SELECT source, pack_bag(bag) AS packed, bag_size(bag) AS items FROM bag_products('shard', 'words')
