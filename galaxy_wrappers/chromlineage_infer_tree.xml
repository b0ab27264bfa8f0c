<tool id="chromlineage_infer_tree" name="chromlineage infer-tree" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>infers a lineage tree from the calls</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/infer_tree.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-infer-tree"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--levels"/>
        <expand macro="--root"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="edges.tsv"/>
        <expand macro="tree.csv"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="root" value="HSC"/>
            <output name="tree">
                <assert_contents>
                    <has_line line="HSC,CMP"/>
                    <has_n_lines n="15"/>
                    <has_line_matching expression=".*,HSC" negate="true"/>
                </assert_contents>
            </output>
            <output name="edges">
                <assert_contents>
                    <has_line_matching expression="HSC\tCMP\t(1|0\.[7-9]\d*)\t.*"/>
                </assert_contents>
            </output>
        </test>
        <!-- Typed text stays text. -->
        <test expect_failure="true">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="root" value="it's $(echo HSC) é"/>
            <assert_stdout>
                <has_text_matching expression="\AError: .*it's \$\(echo HSC\) é"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Proposes a lineage when you have none, by joining each cell type to the one whose open loci are most like its own.
Similar chromatin does not prove descent, so treat the tree as a hypothesis and correct it from what you know.

**What to give it**

The calls, and the name of the least differentiated cell type.

**How to read the result**

**Inferred tree** can be given to any tool that asks for a lineage.

In **Bootstrap support of each edge**, ``support`` runs from 0 to 1. Doubt an edge under 0.7; ``alternative`` is the next best
parent.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
