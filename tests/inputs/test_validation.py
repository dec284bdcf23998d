import gzip


def test_generated_ids_depend_only_on_the_content(read_content):
    def read_ids(content, name="a"):
        return read_content(content, name)["comment_id"].to_list()

    first_ids = read_ids("好听\n好听\n")
    assert first_ids == read_ids(gzip.compress("好听\n好听\n".encode()), "b")
    assert len({*first_ids, *read_ids("好听\n难听\n")}) == 4


def test_need_time_rejects_rows_without_a_timestamp(read_pairs):
    content = "id,time,text\n1,2021/10/1,好听\n2,昨天,夏天\n"
    assert read_pairs(content, need_time=True) == [("1", "好听"), (3, "no readable time")]
    assert read_pairs(content) == [("1", "好听"), ("2", "夏天")]


def test_reject_text_is_a_prefix_of_its_line(read_content):
    row = read_content(f"1\t好听\n\n{'断' * 999}\n2\t夏天\n").row(1, named=True)
    assert (row["line"], row["text"]) == (3, "断" * 300)
